package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// oathExit prints a program's result, or its error.
func oathExit(result string, err error) {
	if err == nil {
		_, err = fmt.Println(result)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// oathCapability makes a function of f: equal arguments give equal answers.
func oathCapability(f func(string) (string, error)) func(string) (string, error) {
	answers := map[string]string{}
	return func(arg string) (answer string, err error) {
		answer, known := answers[arg]
		if !known {
			answer, err = f(arg)
			answers[arg] = answer
		}
		return answer, err
	}
}

func oathEnv(name string) (string, error) { return os.Getenv(name), nil }

func oathReadfile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", nil
	}
	defer f.Close()
	return oathInput(f)
}

func oathFetch(url string) (string, error) {
	response, err := (&http.Client{Timeout: 30 * time.Second}).Get(url)
	if err != nil {
		return "", nil
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return "", nil
	}
	return oathInput(response.Body)
}

// oathInput reads r. The program sees a failure as the empty string.
func oathInput(r io.Reader) (string, error) {
	const limit = 16 << 20
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if len(data) > limit {
		return "", oathFail(ErrLimit, "an input of more than 16 MiB").err
	} else if err != nil {
		return "", nil
	}
	return string(data), nil
}
