package track

import (
	"cmp"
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

// A TensorBoard event file holds Event messages in TFRecord framing. These are the numbers of seven fields in
// event.proto and summary.proto, for which TensorFlow's generated types would bring in a hundred messages.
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
func createEvents(dir string, started time.Time) (*os.File, error) {
	path := filepath.Join(dir, fmt.Sprintf("events.out.tfevents.%d.metatrain", started.Unix()))
	header := frame(appendBytes(newEvent(started.UnixMilli()), eventFileVersion, []byte("brain.Event:2")))
	if err := cmp.Or(os.MkdirAll(dir, 0o777), os.WriteFile(path, header, 0o666)); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
}

func (row Row) event() []byte {
	var summary []byte
	for _, key := range slices.Sorted(maps.Keys(row.Values)) {
		value := appendBytes(nil, valueTag, []byte(key))
		value = protowire.AppendTag(value, valueSimple, protowire.Fixed32Type)
		value = protowire.AppendFixed32(value, math.Float32bits(float32(row.Values[key])))
		summary = appendBytes(summary, summaryValue, value)
	}
	event := protowire.AppendTag(newEvent(row.Time), eventStep, protowire.VarintType)
	event = protowire.AppendVarint(event, uint64(row.Step))
	return frame(appendBytes(event, eventSummary, summary))
}

func newEvent(millis int64) []byte {
	event := protowire.AppendTag(nil, eventWallTime, protowire.Fixed64Type)
	return protowire.AppendFixed64(event, math.Float64bits(float64(millis)/1000))
}

func appendBytes(b []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(b, field, protowire.BytesType), value)
}

// frame gives the length and then the event, each followed by its checksum.
func frame(event []byte) []byte {
	b := binary.LittleEndian.AppendUint64(nil, uint64(len(event)))
	b = binary.LittleEndian.AppendUint32(b, maskedCRC(b))
	return binary.LittleEndian.AppendUint32(append(b, event...), maskedCRC(event))
}

func maskedCRC(data []byte) uint32 {
	crc := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
	return (crc>>15 | crc<<17) + 0xa282ead8
}
