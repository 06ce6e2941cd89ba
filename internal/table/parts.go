package table

import (
	"archive/zip"
	"encoding/xml"
	"io"
	"path"
	"strings"
)

// bookIndex is what a workbook says about itself.
type bookIndex struct {
	Settings struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		ID    string `xml:"id,attr"`
	} `xml:"sheets>sheet"`

	parts relationships
}

func readIndex(archive *zip.Reader) (index bookIndex, err error) {
	root, err := readRelationships(archive, "")
	if err != nil {
		return index, err
	}
	part := root.ofType("officeDocument")
	if index.parts, err = readRelationships(archive, part); err != nil {
		return index, err
	}
	err = readXML(archive, part, &index)
	return index, err
}

// relationships are the files of the archive that one of them refers to.
type relationships []struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func readRelationships(archive *zip.Reader, from string) (relationships, error) {
	var list struct {
		All relationships `xml:"Relationship"`
	}
	folder, name := path.Split(from)
	err := readXML(archive, folder+"_rels/"+name+".rels", &list)
	for i, r := range list.All {
		var absolute bool
		if list.All[i].Target, absolute = strings.CutPrefix(r.Target, "/"); !absolute {
			list.All[i].Target = path.Join(folder, r.Target)
		}
	}
	return list.All, err
}

func (rs relationships) ofType(kind string) string {
	for _, r := range rs {
		if path.Base(r.Type) == kind {
			return r.Target
		}
	}
	return ""
}

func (rs relationships) withID(id string) string {
	for _, r := range rs {
		if r.ID == id {
			return r.Target
		}
	}
	return ""
}

func readXML[T any](archive *zip.Reader, part string, into *T) error {
	file, err := archive.Open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	return xml.NewDecoder(io.LimitReader(file, maxPieceBytes)).Decode(into)
}
