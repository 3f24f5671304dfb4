package main

import (
	"net/http/httptest"
	"strings"
	"testing"
)

func TestRefunds(t *testing.T) {
	handler := demo().routes()
	for _, step := range []struct {
		token, method, path, body string
		status                    int
		want                      string
	}{
		{"demo-ada", "GET", "/invoices/1", "", 200, `"lines":[{"item":"tea","price":450,"qty":2}]`},
		{"demo-bob", "GET", "/invoices/1", "", 403, "not allowed"},
		{"", "GET", "/invoices/1", "", 401, "unknown token"},
		{"demo-clerk", "GET", "/invoices/2", "", 404, "not found"},
		{"demo-ada", "POST", "/invoices/1/refunds", `{"amount": 250}`, 403, "not allowed"},
		{"demo-clerk", "POST", "/invoices/1/refunds", `{"amount": 250}`, 200, `"balance":650`},
		{"demo-clerk", "POST", "/invoices/1/refunds", `{"amount": 651}`, 422, "MoreThanPaid"},
		{"demo-clerk", "POST", "/invoices/1/refunds", `{"amount": -1}`, 422, "NotPositive"},
	} {
		request, response := httptest.NewRequest(step.method, step.path, strings.NewReader(step.body)), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+step.token)
		handler.ServeHTTP(response, request)
		if response.Code != step.status || !strings.Contains(response.Body.String(), step.want) {
			t.Errorf("%+v: got %d %s", step, response.Code, response.Body)
		}
	}
}
