package track

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"metatrain/internal/rest"
)

const mlflowArtifactAPI = "/api/2.0/mlflow-artifacts/artifacts"

func (m *mlflow) sendArtifacts(ctx context.Context, r *Record) error {
	files, err := r.uploads(m.settings)
	if err != nil {
		return err
	}
	store := m.artifactServer()
	if store == nil {
		place, _, _ := strings.Cut(m.artifacts, "://") // the rest may hold a password
		return filesOmitted(fmt.Sprintf("this experiment keeps them outside the server (%s)", m.Quote(place)))
	}
	if m.sent.Files == nil {
		m.sent.Files = map[string]string{}
	}
	var tooLarge []string
	for _, file := range files {
		if m.sent.Files[file.name] == file.stamp {
			continue
		}
		switch err := store.put(ctx, file); {
		case rest.RefusalOf(err).Status == http.StatusRequestEntityTooLarge:
			tooLarge = append(tooLarge, file.name)
		case strings.Contains(rest.RefusalOf(err).Message, "--no-serve-artifacts"):
			return filesOmitted("the server takes none")
		case err != nil:
			return fmt.Errorf("uploading %s: %w", file.name, err)
		default:
			m.sent.Files[file.name] = file.stamp
			m.sent.save()
		}
	}
	if tooLarge != nil {
		return omission{fmt.Errorf("it has all but %s, too large for the server or its proxy", strings.Join(tooLarge, ", "))}
	}
	return nil
}

func filesOmitted(cause string) error {
	return omission{fmt.Errorf("it has the params, metrics and status, but no files, since %s: "+
		"for those, use an experiment created while the server runs with --serve-artifacts", cause)}
}

// artifactServer returns a server whose base is the run's folder, or nil if that is in a bucket or
// on a disk. As with MLflow's own client, a host in the address is an artifacts server of its own,
// and gets the same credentials.
func (m *mlflow) artifactServer() *server {
	u, err := url.Parse(m.artifacts)
	if err != nil {
		return nil
	}
	store := *m.Server
	target, _ := url.Parse(m.Base) // newServer has parsed it
	switch u.Scheme {
	case "mlflow-artifacts":
		target.Host, target.Path = cmp.Or(u.Host, target.Host), path.Join(target.Path, mlflowArtifactAPI, u.Path)
	case "http", "https":
		if target.Scheme == "https" && u.Scheme == "http" { // but never in the clear
			store.Header = m.Header.Clone()
			store.Header.Del("Authorization")
		}
		target = &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path.Join("/", u.Path)}
	default:
		return nil
	}
	store.Base = target.String()
	return &server{&store}
}

func (s server) put(ctx context.Context, file upload) error {
	f, err := os.Open(file.path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	target := (&url.URL{Path: "/" + file.name}).EscapedPath()
	_, err = patiently(ctx, 6*checkpointWait, func(ctx context.Context) ([]byte, error) {
		return s.Send(ctx, http.MethodPut, target, io.NewSectionReader(f, 0, info.Size()), http.Header{"Content-Type": {"application/octet-stream"}})
	})
	return err
}
