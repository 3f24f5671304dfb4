package kernel

import (
	"context"
	"crypto"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/kernel/internal/publish"
	"github.com/oath/oath/kernel/internal/submit"
)

type (
	// A Submission is elaborated definitions: the submitter's Own, the Library that
	// they use, and Certificates for both. Package project makes one.
	Submission = submit.Submission
	// A Part is one definition of a [Submission].
	Part = submit.Part
	// A SubmitResult has the Reports of the own parts, and how many of their
	// Properties are Proven.
	SubmitResult = submit.SubmitResult
)

// Submit is [Kernel.Put] for definitions that are elaborated already, so the store's
// names cannot change what they mean. The library comes in as by [Kernel.Import]: it
// takes only free names, and one that is taken holds nothing up. An own part is
// blocked if it uses one that is. The result is never nil.
func (k *Kernel) Submit(ctx context.Context, s *Submission, by Submitter) (*SubmitResult, error) {
	return submit.Parts(ctx, k.admitter, by, s)
}

// PlanSubmission returns what the given public key would sign to publish the own
// parts of s in a registry. It changes nothing.
func PlanSubmission(ctx context.Context, to Registry, s *Submission, author, license string) ([]*envelope.Publication, error) {
	return publish.PlanSubmission(ctx, to, s, author, license)
}

// PublishSubmission signs the statements of plan, and submits s with them. The
// registry is one from [Kernel.As] or package remote.
func PublishSubmission(ctx context.Context, to Registry, key crypto.Signer, s *Submission, plan []*envelope.Publication) (*SubmitResult, error) {
	return publish.Submission(ctx, to, key, s, plan)
}
