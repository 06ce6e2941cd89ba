package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"strconv"
)

// maxHeldStrings is the size of XML above which a workbook's strings wait in a nameless temporary file.
const maxHeldStrings = 16 << 20

// sharedStrings are the texts that a workbook's cells refer to by number.
type sharedStrings struct {
	texts  io.ReaderAt
	starts []int64 // and the end of the last
	spill  *os.File
}

func readSharedStrings(archive *zip.Reader, part string) (*sharedStrings, error) {
	shared := &sharedStrings{starts: []int64{0}}
	file, err := archive.Open(part)
	if err != nil {
		return shared, nil //nolint:nilerr // a workbook need not have any
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() <= maxHeldStrings {
		var held bytes.Buffer
		err := shared.copy(&held, file)
		shared.texts = bytes.NewReader(held.Bytes())
		return shared, err
	}
	if shared.spill, err = os.CreateTemp("", "sayso-"); err != nil {
		return nil, err
	}
	_ = os.Remove(shared.spill.Name()) // so that not even a kill leaves it behind; Windows has to wait for close
	shared.texts = shared.spill
	if err := shared.copy(shared.spill, file); err != nil {
		return nil, errors.Join(err, shared.close())
	}
	return shared, nil
}

func (s *sharedStrings) copy(w io.Writer, r io.Reader) error {
	out := bufio.NewWriter(w)
	for scanner := newSheetScanner(r); ; {
		token, _, err := scanner.next()
		if errors.Is(err, io.EOF) {
			return out.Flush()
		}
		if element, _ := token.(xml.StartElement); element.Name.Local == "si" {
			var text string
			text, _, err = scanner.text()
			_, _ = out.WriteString(text) // Flush reports it
			s.starts = append(s.starts, s.starts[len(s.starts)-1]+int64(len(text)))
		}
		if err != nil {
			return err
		}
	}
}

func (s *sharedStrings) at(number string) (string, error) {
	i, err := strconv.Atoi(number)
	if err != nil || i < 0 || i >= len(s.starts)-1 {
		return "", errNotWorkbook
	}
	text := make([]byte, s.starts[i+1]-s.starts[i])
	if n, err := s.texts.ReadAt(text, s.starts[i]); n < len(text) {
		return "", err
	}
	return string(text), nil
}

func (s *sharedStrings) close() error {
	if s.spill == nil {
		return nil
	}
	defer os.Remove(s.spill.Name())
	return s.spill.Close()
}
