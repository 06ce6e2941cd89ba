package cache

import (
	"encoding/binary"

	"sayso/protocol"
)

// A stored value is numbers alone: for each answer its best index, its score, then its probabilities.
func encode(answers []protocol.Answer) []byte {
	var numbers []float64
	for _, answer := range answers {
		numbers = append(append(numbers, float64(answer.Best), answer.Score), answer.Probabilities()...)
	}
	value, _ := binary.Append(nil, binary.LittleEndian, numbers) // cannot fail on fixed-size numbers
	return value
}

func decode(value []byte, questions []protocol.Question) ([]protocol.Answer, bool) {
	answers := make([]protocol.Answer, len(questions))
	for i, question := range questions {
		numbers := make([]float64, 2+len(question.Labels()))
		read, err := binary.Decode(value, binary.LittleEndian, numbers)
		if err != nil || !(numbers[0] >= 0 && int(numbers[0]) < len(numbers)-2) {
			return nil, false
		}
		value = value[read:]
		answers[i] = protocol.NewAnswer(question, numbers[2:])
		answers[i].Best, answers[i].Score = int(numbers[0]), numbers[1]
	}
	return answers, true
}
