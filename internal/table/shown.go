package table

import (
	"archive/zip"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// numberFormat is as much of a cell's format as changes what its number means.
type numberFormat struct {
	date, clock, percent bool
	digits               int // the least number of them, for codes such as 00042
}

func readFormats(archive *zip.Reader, part string) ([]numberFormat, error) {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Own   []format `xml:"numFmts>numFmt"`
		Cells []format `xml:"cellXfs>xf"`
	}
	if part == "" {
		return nil, nil
	}
	if err := readXML(archive, part, &styles); err != nil {
		return nil, err
	}
	own := map[int]numberFormat{}
	for _, format := range styles.Own {
		own[format.ID] = parseFormat(format.Code)
	}
	formats := make([]numberFormat, len(styles.Cells))
	for i, style := range styles.Cells {
		var found bool
		if formats[i], found = own[style.ID]; !found {
			formats[i] = builtInFormat(style.ID)
		}
	}
	return formats, nil
}

func builtInFormat(id int) numberFormat {
	clock := id >= 18 && id <= 22 || id == 32 || id == 33 || id >= 45 && id <= 47
	date := id >= 14 && id <= 17 || id == 22 || !clock && (id >= 27 && id <= 36 || id >= 50 && id <= 58)
	return numberFormat{date: date, clock: clock, percent: id == 9 || id == 10}
}

func parseFormat(code string) numberFormat {
	var bare []byte // without its literal text, colours and locales
	for i := 0; i < len(code) && code[i] != ';'; i++ {
		switch code[i] {
		case '\\', '_', '*':
			i++
		case '"':
			i += strings.IndexByte(code[i+1:], '"') + 1
		case '[':
			i += strings.IndexByte(code[i+1:], ']') + 1
		default:
			bare = append(bare, code[i])
		}
	}
	code = strings.ToLower(string(bare))
	format := numberFormat{clock: strings.ContainsAny(code, "hs:") && code != "standard", percent: strings.Contains(code, "%")}
	format.date = code != "standard" && (strings.ContainsAny(code, "dy") || !format.clock && strings.Contains(code, "m"))
	if strings.Trim(code, "0") == "" {
		format.digits = len(code)
	}
	return format
}

// shown returns a cell as a model should read it. Dates are in ISO form, which reads only one way.
func (b *workbook) shown(cell storedCell) string {
	number, err := strconv.ParseFloat(cell.value, 64)
	switch {
	case cell.kind == "b" && number == 0:
		return "FALSE"
	case cell.kind == "b":
		return "TRUE"
	case err != nil, cell.kind != "" && cell.kind != "n":
		return unescape(cell.value)
	}
	var format numberFormat
	if style, err := strconv.Atoi(cell.style); err == nil && style >= 0 && style < len(b.formats) {
		format = b.formats[style]
	}
	const lastDay, secondsADay = 2_958_465, 86_400
	switch seconds := int64(math.Round(number * secondsADay)); {
	case format.percent:
		return decimal(100*number) + "%"
	case !(number >= 0 && number <= lastDay) || !format.date && !format.clock:
		text := decimal(number)
		if number >= 0 {
			text = strings.Repeat("0", max(format.digits-len(text), 0)) + text
		}
		return text
	case !format.date:
		return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	case format.clock:
		return b.moment(seconds).Format(time.DateTime)
	default:
		return b.moment(seconds).Format(time.DateOnly)
	}
}

func (b *workbook) moment(seconds int64) time.Time {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if b.index.Settings.From1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return time.Unix(epoch.Unix()+seconds, 0).UTC()
}

// decimal writes the 15 digits that a spreadsheet keeps.
func decimal(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// unescape reads the _x000D_ form in which a workbook stores control characters.
func unescape(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "_x")
		if !found {
			return out.String() + text
		}
		out.WriteString(before)
		if code, err := strconv.ParseUint(after[:min(len(after), 4)], 16, 16); err == nil && len(after) > 4 && after[4] == '_' {
			out.WriteRune(rune(code))
			text = after[5:]
		} else {
			out.WriteString("_x")
			text = after
		}
	}
}
