package web

import (
	"context"

	"sayso/tools/chat"
)

func (s *session) reply(ctx context.Context, input chat.Input, emit func(chat.Event)) (result chat.Result, err error) {
	now := s.now()
	if input.Settings, err = now.chat(); err != nil {
		return chat.Result{}, err
	}
	return chat.Run(ctx, now.client, input, emit)
}
