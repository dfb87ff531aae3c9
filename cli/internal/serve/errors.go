package serve

import (
	"fmt"
	"net/http"
)

// refusal is an error as OpenAI's clients read it.
type refusal struct {
	status  int
	Message string  `json:"message"`
	Type    string  `json:"type"`
	Param   *string `json:"param"`
	Code    string  `json:"code"`
}

func (r refusal) Error() string { return r.Message }

func refuse(status int, code, format string, args ...any) refusal {
	r := refusal{status: status, Message: fmt.Sprintf(format, args...), Type: "invalid_request_error", Code: code}
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		r.Type = "server_error"
	}
	return r
}

// about names the parameter that is at fault.
func (r refusal) about(param string) refusal {
	r.Param = &param
	return r
}

// invalid refuses a parameter's value. The message goes on from the parameter's name.
func invalid(param, format string, args ...any) error {
	return refuse(http.StatusBadRequest, "invalid_value", "%s %s", param, fmt.Sprintf(format, args...)).about(param)
}

// recovering turns a panic into an error, so that it ends one piece of work and not the server.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return work()
}
