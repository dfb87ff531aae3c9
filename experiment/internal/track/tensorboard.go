package track

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// eventWriter writes a TensorBoard event file: Event messages in TFRecord framing. TensorFlow's
// generated types would bring in a hundred messages for these seven fields.
type eventWriter struct{ file *os.File }

// Field numbers in TensorBoard's event.proto and summary.proto.
const (
	eventWallTime    = 1
	eventStep        = 2
	eventFileVersion = 3
	eventSummary     = 5
	summaryValue     = 1
	valueTag         = 1
	valueSimple      = 2
)

// createEvents starts the run's one event file afresh. A resumed run writes the same bytes again
// up to where it stopped, so a TensorBoard that is watching reads on without noticing.
func createEvents(dir string, started time.Time) (*eventWriter, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f, err := os.Create(filepath.Join(dir, fmt.Sprintf("events.out.tfevents.%d.metatrain", started.Unix())))
	if err != nil {
		return nil, err
	}
	w := &eventWriter{f}
	return w, w.frame(appendBytes(newEvent(started.UnixMilli()), eventFileVersion, []byte("brain.Event:2")))
}

func (w *eventWriter) write(row Row) error {
	var summary []byte
	for _, key := range slices.Sorted(maps.Keys(row.Values)) {
		value := appendBytes(nil, valueTag, []byte(key))
		value = protowire.AppendTag(value, valueSimple, protowire.Fixed32Type)
		value = protowire.AppendFixed32(value, math.Float32bits(float32(row.Values[key])))
		summary = appendBytes(summary, summaryValue, value)
	}
	event := protowire.AppendTag(newEvent(row.Time), eventStep, protowire.VarintType)
	event = protowire.AppendVarint(event, uint64(row.Step))
	return w.frame(appendBytes(event, eventSummary, summary))
}

func newEvent(millis int64) []byte {
	event := protowire.AppendTag(nil, eventWallTime, protowire.Fixed64Type)
	return protowire.AppendFixed64(event, math.Float64bits(float64(millis)/1000))
}

func appendBytes(b []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(b, field, protowire.BytesType), value)
}

// frame writes the length and then the event, each followed by its checksum.
func (w *eventWriter) frame(event []byte) error {
	b := binary.LittleEndian.AppendUint64(nil, uint64(len(event)))
	b = binary.LittleEndian.AppendUint32(b, maskedCRC(b))
	b = binary.LittleEndian.AppendUint32(append(b, event...), maskedCRC(event))
	_, err := w.file.Write(b)
	return err
}

func maskedCRC(data []byte) uint32 {
	crc := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
	return (crc>>15 | crc<<17) + 0xa282ead8
}
