package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/account"
	"sayso/internal/config"
	"sayso/internal/keystore"
	"sayso/internal/render"
	"sayso/internal/statetext"
)

func (a *app) loginCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "login [PROVIDER]",
		Short: "Save a hosted provider's key, and make it the one that answers",
		Long: `Read a key without showing it, check it with one question, and keep it in the system's
keychain, or else in a file that only you can read. The provider is typesafe unless named.`,
		Example:   "  sayso login\n  sayso login openrouter < key.txt",
		ValidArgs: account.Providers(),
		Args:      providerArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			a.options.Provider = cmp.Or(strings.Join(args, ""), a.options.Provider)
			return a.login(cmd.Context())
		},
	}
}

// providerArgument does not repeat a stray argument, which may be a key.
func providerArgument(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("too many arguments, and a key is never one; usage: %s", cmd.UseLine())
	}
	return nil
}

func (a *app) login(ctx context.Context) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	login, err := account.Begin(cfg, a.options)
	if err != nil {
		return err
	}
	provider := login.Info.Provider
	key, err := a.readKey(ctx, fmt.Sprintf("Key for %s at %s (not shown): ", provider, render.Line(login.Info.Endpoint)))
	if err != nil {
		return err
	}
	place, err := login.Finish(ctx, key)
	if err != nil {
		return err
	}
	if place != keystore.Keychain && runtime.GOOS == "windows" {
		a.options.Warn("the key is in a plain file, which on Windows only its folder's permissions protect")
	}
	a.noteOverride(provider)
	if a.json {
		return a.printJSON(struct {
			Provider string `json:"provider"`
			Place    string `json:"saved_in"`
		}{provider, place})
	}
	return a.printf("logged in to %s; the key is saved in %s\n", provider, render.Line(place))
}

func (a *app) readKey(ctx context.Context, prompt string) (string, error) {
	if a.stdinIsTerminal() {
		key, err := a.promptHidden(ctx, prompt)
		if errors.Is(err, io.EOF) { // ctrl-c or ctrl-d
			return "", nil
		}
		return key, err
	}
	return statetext.Read("the key on stdin", statetext.Patient(ctx, a.stdin, 0))
}

// noteOverride says so if the environment will win over what was just saved.
func (a *app) noteOverride(provider string) {
	if variable := config.VariablesOf(provider).Key; config.Getenv(variable) != "" {
		a.notef("%s is set, and is used in place of the saved key; unset it to use this one", variable)
	}
	if cfg, err := a.config(); err == nil {
		if target, err := cfg.Resolve(config.Target{}); err == nil && target.Provider != provider {
			a.notef("the environment chooses %s; pass --provider %s to use this key", target.Provider, provider)
		}
	}
}

func (a *app) logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "logout [PROVIDER]",
		Short:     "Remove the saved keys, and go back to the built-in model",
		Example:   "  sayso logout\n  sayso logout vercel",
		ValidArgs: account.Providers(),
		Args:      providerArgument,
		RunE: func(_ *cobra.Command, args []string) error {
			cfg, err := a.config()
			if err != nil {
				return err
			}
			removed, err := account.Logout(cfg, cmp.Or(strings.Join(args, ""), a.options.Provider), a.options.Warn)
			if err != nil {
				return err
			}
			for _, provider := range account.Providers() {
				if variable := config.VariablesOf(provider).Key; config.Getenv(variable) != "" {
					a.notef("%s is still set in the environment", variable)
				}
			}
			switch {
			case a.json:
				return a.printJSON(struct {
					Removed []string `json:"removed"`
				}{removed})
			case len(removed) == 0:
				return a.printf("no key was saved\n")
			}
			return a.printf("removed the saved key for %s\n", strings.Join(removed, " and "))
		},
	}
}
