package publish

import (
	"context"
	"crypto"
	"errors"
	"slices"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/submit"
)

// A receiver is a [Registry] that takes submissions.
type receiver interface {
	Submit(context.Context, *submit.Submission) (*submit.SubmitResult, error)
}

// PlanSubmission returns a statement for each own part of s.
func PlanSubmission(ctx context.Context, to Registry, s *submit.Submission, author, license string) ([]*envelope.Publication, error) {
	heads := plannedHeads{registry: to, known: map[string]envelope.Head{}}
	plan := make([]*envelope.Publication, len(s.Own))
	for i, part := range s.Own {
		head, err := heads.of(ctx, part.Name)
		if err != nil {
			return nil, err
		}
		plan[i] = admit.Publication(part.Definition, head, author, license)
		heads.apply(plan[i])
	}
	return plan, nil
}

// Submission signs plan and sends it with s, which stays as it is.
func Submission(ctx context.Context, to Registry, key crypto.Signer, s *submit.Submission, plan []*envelope.Publication) (*submit.SubmitResult, error) {
	registry, ok := to.(receiver)
	if !ok {
		return nil, errors.New("this registry takes no submissions")
	} else if len(plan) != len(s.Own) {
		return nil, errors.New("the plan is that of another submission")
	}
	signed := *s
	signed.Own = slices.Clone(s.Own)
	for i, statement := range plan {
		sealed, err := envelope.Seal(key, statement)
		if err != nil {
			return nil, err
		}
		signed.Own[i].Statement = &sealed
	}
	return registry.Submit(ctx, &signed)
}
