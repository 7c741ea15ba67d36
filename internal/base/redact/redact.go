// Package redact keeps credentials out of what the product prints.
package redact

import (
	"regexp"
	"strings"
	"sync"
)

// Mask stands for a hidden value.
const Mask = "***"

const secretName = `(?i:[\w.-]*(?:token|secret|passw(?:or)?d|pwd|api[-_]?key|access[-_]?key|signature|credential|session|ticket|jwt|auth|cookie)[\w.-]*|key|sig|sign|code|sid|pass)`

// The patterns are compiled on first use, to keep start-up short.
var (
	userInfo    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://)[^/?#\s"']+@`) })
	secretParam = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([?&#;]` + secretName + `=)[^&#\s"'\\]+`) })
	secretField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + secretName + `$`) })
)

// URLs masks the user information and the secret-looking parameters of every URL in text.
func URLs(text string) string {
	if strings.Contains(text, "@") {
		text = userInfo().ReplaceAllString(text, "${1}"+Mask+"@")
	}
	if strings.Contains(text, "=") {
		text = secretParam().ReplaceAllString(text, "${1}"+Mask)
	}
	return text
}

// Header masks the value of a header that carries a credential.
func Header(name, value string) string {
	if secretField().MatchString(name) {
		return Mask
	}
	return URLs(value)
}

var secretMember = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`("` + secretName + `"\s*:\s*")(?:[^"\\]|\\.)*`) })

// Body masks the secret-looking fields of a form or of JSON.
func Body(body string) string {
	return secretMember().ReplaceAllString(URLs("?" + body)[1:], "${1}"+Mask)
}
