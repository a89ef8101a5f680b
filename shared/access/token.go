// Package access decides who may talk to a coordinator, and lets callers know that it is theirs.
//
// A token is "graphex_PIN_SECRET". The pin is the fingerprint of the coordinator's certificate authority, so a
// token is all that a caller needs, and its secret is never sent to an impostor.
package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"os"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/graphex/graphex/shared/fault"
)

const (
	// ServerName is the name in every coordinator's certificate, on whatever host it runs.
	ServerName = "graphex"
	// TokenVariable is the environment variable that can hold a token.
	TokenVariable = "GRAPHEX_TOKEN"

	tokenPrefix = "graphex"
)

// ErrImpostor means that a server's certificate is not from the authority that the token pins.
var ErrImpostor = errors.New("the server's certificate does not match the token")

// Token is a caller's credential. It prints as nothing but its pin.
type Token struct {
	pin, secret string
	// file, if any, is read again for each call, so that a rotated token takes effect.
	file string
}

func newToken(pin string) Token {
	return Token{pin: pin, secret: rand.Text()}
}

func (t Token) String() string { return tokenPrefix + "_" + t.pin + "_(secret)" }

func (t Token) text() string { return tokenPrefix + "_" + t.pin + "_" + t.secret }

// LoadToken reads the first token in a file or, without one, in the environment.
func LoadToken(file string) (Token, error) {
	text, source := os.Getenv(TokenVariable), TokenVariable
	if file != "" {
		content, err := os.ReadFile(file)
		if err != nil {
			// The name is left out, in case it is a token given by mistake.
			return Token{}, fault.BadInput("cannot read --token-file: %w", errors.Unwrap(err))
		}
		text, source = string(content), file
	} else if text == "" {
		return Token{}, fault.BadInput("a coordinator needs its token: give --token-file DIR/token, "+
			"where DIR is its --data, or set %s", TokenVariable)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	parts := strings.Split(strings.TrimSpace(first), "_")
	if len(parts) != 3 || parts[0] != tokenPrefix {
		return Token{}, fault.BadInput("%s does not hold a token: copy the file \"token\" from the coordinator's --data", source)
	}
	return Token{parts[1], parts[2], file}, nil
}

// DialOptions make a connection trust only the token's coordinators, and send the token with every call.
func (t Token) DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithPerRPCCredentials(t),
		grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{
			MinVersion: tls.VersionTLS13, ServerName: ServerName,
			// The authority is known only by its fingerprint, so the chain is verified here instead.
			InsecureSkipVerify: true, VerifyConnection: t.verify,
		})),
	}
}

func (t Token) verify(state tls.ConnectionState) error {
	options := x509.VerifyOptions{DNSName: ServerName, Roots: x509.NewCertPool()}
	for _, certificate := range state.PeerCertificates {
		if fingerprint(certificate.Raw) == t.pin {
			options.Roots.AddCert(certificate)
		}
	}
	if _, err := state.PeerCertificates[0].Verify(options); err != nil {
		return ErrImpostor
	}
	return nil
}

// GetRequestMetadata implements [credentials.PerRPCCredentials].
func (t Token) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	if latest, err := LoadToken(t.file); t.file != "" && err == nil && latest.pin == t.pin {
		t = latest
	}
	return map[string]string{"authorization": "Bearer " + t.text()}, nil
}

// RequireTransportSecurity implements [credentials.PerRPCCredentials].
func (Token) RequireTransportSecurity() bool { return true }

func fingerprint(certificate []byte) string {
	sum := sha256.Sum256(certificate)
	return hex.EncodeToString(sum[:])
}
