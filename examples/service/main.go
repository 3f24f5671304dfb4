// Service shows and refunds invoices. Who may, and how much, is decided by the
// Oath project in rules/, and this file is only the HTTP around it.
//
//	go run . &
//	curl -H 'Authorization: Bearer demo-ada' localhost:8080/invoices/1
//	curl -H 'Authorization: Bearer demo-clerk' -d '{"amount": 250}' localhost:8080/invoices/1/refunds
package main

//go:generate oath compile rules -o rules

import (
	"encoding/json"
	"log"
	"net/http"
	"strings"
	"sync"
	"time"

	"example.com/service/rules"
)

type server struct {
	users map[string]rules.User // by token

	mu       sync.Mutex
	invoices map[string]rules.Invoice
}

// demo returns a server with some sample data.
func demo() *server {
	return &server{
		users: map[string]rules.User{
			"demo-ada":   {Account: "ada", Role: rules.Customer},
			"demo-bob":   {Account: "bob", Role: rules.Customer},
			"demo-clerk": {Account: "clerk", Role: rules.Clerk},
		},
		invoices: map[string]rules.Invoice{
			"1": {Owner: "ada", Lines: []rules.Line{{Item: "tea", Qty: 2, Price: 450}}},
		},
	}
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /invoices/{id}", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if invoice, ok := s.authorize(w, r, rules.View); ok {
			show(w, invoice)
		}
	})
	mux.HandleFunc("POST /invoices/{id}/refunds", s.refund)
	return mux
}

// authorize returns the request's invoice, or else answers it.
func (s *server) authorize(w http.ResponseWriter, r *http.Request, action rules.Action) (rules.Invoice, bool) {
	user, known := s.users[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	invoice, found := s.invoices[r.PathValue("id")]
	allowed, err := rules.Allowed(user, action, invoice.Owner)
	switch {
	case !known:
		http.Error(w, "unknown token", http.StatusUnauthorized)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case !allowed:
		http.Error(w, "not allowed", http.StatusForbidden)
	case !found:
		http.NotFound(w, r)
	default:
		return invoice, true
	}
	return rules.Invoice{}, false
}

func (s *server) refund(w http.ResponseWriter, r *http.Request) {
	var body struct{ Amount rules.Cents }
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<10)).Decode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	invoice, ok := s.authorize(w, r, rules.Refund)
	if !ok {
		return
	}
	switch after, err := rules.PayBack(invoice, body.Amount); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case !after.OK:
		http.Error(w, after.Err.String(), http.StatusUnprocessableEntity)
	default:
		s.invoices[r.PathValue("id")] = after.Value
		show(w, after.Value)
	}
}

func show(w http.ResponseWriter, invoice rules.Invoice) {
	balance, err := rules.Balance(invoice)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	json.NewEncoder(w).Encode(map[string]any{"invoice": invoice, "balance": balance})
}

func main() {
	server := http.Server{Addr: "localhost:8080", Handler: demo().routes(), ReadTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}
