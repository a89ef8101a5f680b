package access

import (
	"os"
	"slices"
	"strings"

	"github.com/graphex/graphex/shared/durable"
	"github.com/graphex/graphex/shared/fault"
)

// tokens reads a file on every call, so that a change to it holds at once. The newest token is first.
func (a *Authority) tokens(file string) []string {
	content, _ := os.ReadFile(a.path(file)) // An unreadable file admits no one.
	prefix := tokenPrefix + "_" + a.Pin() + "_"
	return slices.DeleteFunc(strings.Fields(string(content)), func(token string) bool {
		return !strings.HasPrefix(token, prefix) || len(token) < len(prefix)+minSecret
	})
}

const minSecret = 16

// Rotate puts a new token at the head of a token file. The others stay valid.
func Rotate(dir, file string) error {
	return rewrite(dir, file, func(a *Authority) []string { return append([]string{newToken(a.Pin()).text()}, a.tokens(file)...) })
}

// Retire drops every token of a file but the newest.
func Retire(dir, file string) error {
	return rewrite(dir, file, func(a *Authority) []string { return a.tokens(file)[:1] })
}

func rewrite(dir, file string, tokens func(*Authority) []string) error {
	if _, err := os.Stat((&Authority{dir: dir}).path(certificateFile)); err != nil {
		return fault.BadInput("%s is not a coordinator's --data: %w", dir, err)
	}
	a, err := OpenAuthority(dir)
	if err != nil {
		return err
	}
	return durable.WriteFile(a.path(file), []byte(strings.Join(tokens(a), "\n")+"\n"), 0o600)
}
