package table

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheetPart returns the name of a sheet's file in the archive.
func sheetPart(archive *zip.Reader, sheet string) (string, error) {
	bookPart, err := related(archive, "", func(r relationship) bool { return strings.HasSuffix(r.Type, "/officeDocument") })
	if err != nil {
		return "", err
	}
	var book struct {
		Sheets []struct {
			Name string `xml:"name,attr"`
			ID   string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := readXML(archive, bookPart, &book); err != nil {
		return "", err
	}
	for _, s := range book.Sheets {
		if s.Name == sheet {
			return related(archive, bookPart, func(r relationship) bool { return r.ID == s.ID })
		}
	}
	return "", fs.ErrNotExist
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// related returns the first matching part that another part, or with "" the archive, refers to.
func related(archive *zip.Reader, from string, matches func(relationship) bool) (string, error) {
	var list struct {
		All []relationship `xml:"Relationship"`
	}
	folder, name := path.Split(from)
	if err := readXML(archive, folder+"_rels/"+name+".rels", &list); err != nil {
		return "", err
	}
	for _, r := range list.All {
		if !matches(r) {
			continue
		}
		if absolute, ok := strings.CutPrefix(r.Target, "/"); ok {
			return absolute, nil
		}
		return path.Join(folder, r.Target), nil
	}
	return "", fs.ErrNotExist
}

func readXML[T any](archive *zip.Reader, part string, into *T) error {
	data, err := fs.ReadFile(archive, part)
	if err != nil {
		return err
	}
	return xml.Unmarshal(data, into)
}

// sheetScanner walks a worksheet's XML and knows which cell each token is in.
type sheetScanner struct {
	decoder *xml.Decoder
	in      *bufio.Reader
	read    []byte // from the start of the last token
	offset  int64  // of read[0]
	row     int    // from 1
	column  int    // from 1
}

func newSheetScanner(r io.Reader) *sheetScanner {
	scanner := &sheetScanner{in: bufio.NewReader(r)}
	scanner.decoder = xml.NewDecoder(scanner)
	return scanner
}

// ReadByte is how the decoder reads, which lets next return each token as it was written.
func (s *sheetScanner) ReadByte() (byte, error) {
	b, err := s.in.ReadByte()
	if err == nil {
		s.read = append(s.read, b)
	}
	return b, err
}

func (s *sheetScanner) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

// next returns a token and its bytes, both good until the following call.
func (s *sheetScanner) next() (xml.Token, []byte, error) {
	start := s.decoder.InputOffset()
	s.read, s.offset = append(s.read[:0], s.read[start-s.offset:]...), start
	token, err := s.decoder.RawToken()
	if err != nil {
		return nil, nil, err
	}
	if element, ok := token.(xml.StartElement); ok {
		switch reference := attribute(element, "r"); {
		case element.Name.Local == "row" && reference == "":
			s.row, s.column = s.row+1, 0
		case element.Name.Local == "row":
			s.column = 0
			s.row, err = strconv.Atoi(reference)
		case element.Name.Local == "c" && reference == "":
			s.column++
		case element.Name.Local == "c":
			s.column, _, err = excelize.CellNameToCoordinates(reference)
		}
	}
	return token, s.read[:s.decoder.InputOffset()-start], err
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name && attr.Name.Space == "" {
			return attr.Value
		}
	}
	return ""
}

// extent is how far a sheet's content reaches. Cells with only formatting do not count.
type extent struct {
	width    int
	lastRow  int
	unsolved []cellPosition // formulas without a saved value, as programs that do not calculate write them
}

type cellPosition struct{ row, column int32 }

func measureSheet(archive *zip.Reader, part string) (extent, error) {
	file, err := archive.Open(part)
	if err != nil {
		return extent{}, err
	}
	defer file.Close()
	var size extent
	var isString, hasFormula, hasValue bool
	var inside string
	for scanner := newSheetScanner(file); ; {
		token, _, err := scanner.next()
		if err != nil {
			return extent{}, err // even io.EOF, since the rows have not ended
		}
		switch token := token.(type) {
		case xml.StartElement:
			if inside = token.Name.Local; inside == "c" {
				isString, hasFormula, hasValue = attribute(token, "t") == "str", false, false
			}
			hasFormula = hasFormula || inside == "f"
		case xml.CharData:
			hasValue = hasValue || inside == "v" || inside == "t"
		case xml.EndElement:
			if inside = ""; token.Name.Local == "sheetData" {
				return size, nil
			}
			if token.Name.Local == "c" && (hasValue || hasFormula) {
				size.add(scanner.row, scanner.column, !hasValue && !isString)
			}
		}
	}
}

func (e *extent) add(row, column int, unsolved bool) {
	e.width, e.lastRow = max(e.width, column), max(e.lastRow, row)
	if unsolved {
		e.unsolved = append(e.unsolved, cellPosition{int32(row), int32(column)})
	}
}
