package kernel_test

import (
	"strings"
	"testing"

	"github.com/oath/oath/kernel"
)

func TestFindByTypeAndByWords(t *testing.T) {
	r := newTestRegistry(t, "")
	_, err := r.Put(t.Context(), kernel.PutRequest{Sources: sourceOf(`
		(data List [a] (Nil) (Cons a (List a)))
		(data t [] (Only))
		(defn size [e] [(xs (List e))] Int 0)
		(defn total [] [(xs (List Int))] Int 0 (prop adds-up [] true))
		(defn has [a] [(x a) (xs (List a))] Bool true)
		(defn has-int [] [(xs (List Int)) (x Int)] Bool true)
		(defn pick [a b] [(x a) (y b) (ys (List b))] Rat 0.0)
		(defn apply [a b] [(f (-> a b)) (x a)] b (f x))
		(defn age [] [(who {age Int})] Float 0f)
		(defn only [] [(x t)] Float 0f)
		(defn parseDate [] [] Bool true)
		(defn date/parse-strictly [] [] Bool false)
		(defn Größe [] [] Rat 1.0)`)})
	r.ok(err)
	tests := []struct {
		find        func(string) ([]kernel.Hit, error)
		query, want string
	}{
		{r.FindType, "(-> (List Int) Int)", "total; size with e = Int"},
		{r.FindType, "(-> (List b) Int)", "size"},
		{r.FindType, "(-> (List Int) (-> Int Bool))", "has-int; has with its arguments in another order, a = Int"},
		{r.FindType, "(-> Int (List Int) Bool)", "has-int with its arguments in another order; has with a = Int"},
		{r.FindType, "(-> Rat (List Int) Bool)", ""},
		{r.FindType, "(-> a (List b) Bool)", ""},
		{r.FindType, "(-> Int (List Int) Bool Rat)", "pick with its arguments in another order, a = Bool, b = Int"},
		{r.FindType, "(-> Int (-> Int t) t)", "apply with its arguments in another order, a = Int, b = t"},
		{r.FindType, "(-> {age Int} Float)", "age"},
		{r.FindType, "(-> {height Int} Float)", ""},
		{r.FindType, "(-> t Float)", "only"},
		{r.FindType, "Rat", "Größe"},
		{r.FindType, "(-> int Int)", "error: 1:5: unknown type int"},
		{r.FindType, "Int -> Int", "error: give one type"},
		{r.FindWords, "parsing a DATE", "parseDate; date/parse-strictly"},
		{r.FindWords, "strict date", "date/parse-strictly; parseDate"},
		{r.FindWords, "add a list", "List; total it has adds-up, List; has it has List; pick it has List; size it has List; has-int it has List"},
		{r.FindWords, "größe", "Größe"},
		{r.FindWords, "zebra", ""},
		{r.FindWords, " ?", "error: give some words"},
	}
	for _, tt := range tests {
		hits, err := tt.find(tt.query)
		var found []string
		for _, hit := range hits {
			found = append(found, strings.TrimSpace(hit.Name+" "+hit.Why))
		}
		if got := strings.Join(found, "; "); err == nil && got != tt.want || err != nil && (tt.want == "" || !strings.HasPrefix("error: "+err.Error(), tt.want)) {
			t.Errorf("%s: got %q and %v, want %q", tt.query, got, err, tt.want)
		}
	}
}
