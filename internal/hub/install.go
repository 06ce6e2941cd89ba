package hub

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// install downloads whatever a stored model lacks.
func (s *Store) install(ctx context.Context, model location) (Files, error) {
	remote, err := s.newRemote(model.source)
	if err != nil {
		return Files{}, err
	}
	defer remote.client.CloseIdleConnections()
	lock, err := s.lock(ctx, model)
	if err != nil {
		return Files{}, err
	}
	defer lock.Close()

	if model.Commit == "" {
		model.loadSource() // the lock's last holder may have resolved the name
	}
	if files, err := model.check(ctx); !errors.Is(err, errIncomplete) {
		return files, err
	}
	if model.Commit == "" {
		if model.source, err = remote.describe(ctx, model.source); err != nil {
			return Files{}, err
		}
		if err := errors.Join(makeDir(model.dir), writeJSON(filepath.Join(model.dir, sourceFile), model.source)); err != nil {
			return Files{}, unwritable(err)
		}
	}
	if err := s.fetchFiles(ctx, remote, model); err != nil {
		return Files{}, err
	}
	return model.check(ctx)
}

func (s *Store) fetchFiles(ctx context.Context, remote *remote, model location) error {
	if err := makeDir(model.dir); err != nil {
		return unwritable(err)
	}
	var finished int64
	for _, file := range model.Files {
		job := download{
			remote: remote,
			url:    remote.fileURL(model.ID, model.Commit, file.Name),
			path:   filepath.Join(model.dir, file.Name),
			want:   file,
			report: func(done int64) {
				s.report(Progress{Model: model.Name, Done: finished + done, Total: model.size()})
			},
		}
		if err := job.run(ctx); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return fmt.Errorf("cannot download the model %s: %w", model.Name, err)
		}
		if file.Name == configFile {
			if err := checkArchitecture(job.path); err != nil {
				return errors.Join(fmt.Errorf("cannot use the model %s: %w", model.Name, err), os.RemoveAll(model.dir))
			}
		}
		finished += file.Size
	}
	return nil
}

// checkArchitecture spares the user gigabytes of weights that cannot be run.
func checkArchitecture(configPath string) error {
	data, err := os.ReadFile(configPath)
	if err != nil {
		return err
	}
	var config struct {
		ModelType string `json:"model_type"`
	}
	if json.Unmarshal(data, &config) != nil || config.ModelType != "deberta-v2" && config.ModelType != "bert" {
		return fmt.Errorf("its architecture is %q; choose a DeBERTa-v3 entailment model", config.ModelType)
	}
	return nil
}

// lock keeps other processes out of a stored model's folder. The lock file
// lies outside the folder so that it outlives the model's removal.
// While it waits, it reports the holder's progress.
func (s *Store) lock(ctx context.Context, model location) (*flock.Flock, error) {
	dir := filepath.Join(model.root, ".locks")
	if err := makeDir(dir); err != nil {
		return nil, unwritable(err)
	}
	lock := flock.New(filepath.Join(dir, model.folder()))
	for {
		if locked, err := lock.TryLock(); err != nil {
			return nil, unwritable(err)
		} else if locked {
			return lock, nil
		}
		s.report(Progress{Model: model.Name, Done: model.bytesHere(), Total: model.size()})
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// bytesHere is how far the model's download has got.
func (m location) bytesHere() int64 {
	var total int64
	for _, file := range m.Files {
		for _, name := range []string{file.Name + partSuffix, file.Name} {
			if info, err := os.Stat(filepath.Join(m.dir, name)); err == nil {
				total += info.Size()
				break
			}
		}
	}
	return total
}

func (s *Store) report(progress Progress) {
	if s.Progress != nil {
		s.Progress(progress)
	}
}

func unwritable(err error) error {
	return fmt.Errorf("cannot write to the model store: %w; set SAYSO_MODELS to a writable folder with free space", err)
}
