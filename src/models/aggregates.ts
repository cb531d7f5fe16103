// Libraries that make one error of many, modelled in Go as those of library-source.ts are.

/** `Joined` is no function of the library: it stands for an error with many causes, which errors.ts makes. */
const JOIN = `import library "errors"
func Join(all ...error) error { for _, e := range all { if e != nil { return library.Joined(all) } }; return nil }`;

/** An error that holds others. `members` takes it apart, and any that are inside it. */
function holder(name: string): string {
  return `import "errors"
type ${name} struct{ Errors []error }
func (h *${name}) Error() string { return errors.Join(h.Errors...).Error() }
func members(err error) []error {
  if err == nil { return nil }
  if h, ok := err.(*${name}); ok { return h.Errors }
  return []error{err}
}
func flat(all []error) (r []error) { for _, e := range all { r = append(r, members(e)...) }; return }
`;
}

// It answers errors.Is itself and has no Unwrap, so that errors.As finds nothing in it.
const APIMACHINERY = `import "errors"
type aggregate struct{ all []error }
func NewAggregate(all []error) error { if errors.Join(all...) == nil { return nil }; return aggregate{all} }
func (a aggregate) Error() string { return errors.Join(a.all...).Error() }
func (a aggregate) Errors() (r []error) { for _, e := range a.all { if e != nil { r = append(r, e) } }; return }`;

const FIELD = `import "k8s.io/apimachinery/pkg/util/errors"
type ErrorList []error
func (l ErrorList) ToAggregate() error { return errors.NewAggregate(l) }`;

const UBER = `${holder('multiError')}
func (h *multiError) Unwrap() error { return errors.Join(h.Errors...) }
func Combine(all ...error) error { if errors.Join(all...) == nil { return nil }; return &multiError{flat(all)} }
func Append(left, right error) error { if left == nil && right == nil { return nil }; return &multiError{flat([]error{left, right})} }
func AppendInto(into *error, err error) bool { *into = Append(*into, err); return err != nil }
func Errors(err error) []error { return members(err) }`;

// Append never gives nil, even for no errors: that takes ErrorOrNil.
const HASHICORP = `${holder('Error')}
func Append(err error, more ...error) *Error { return &Error{append(members(err), flat(more)...)} }
func (h *Error) Unwrap() error { return errors.Join(h.Errors...) }
func (h *Error) ErrorOrNil() error { if h == nil || len(h.Errors) == 0 { return nil }; return h }
func (h *Error) WrappedErrors() []error { return members(h) }
func (h *Error) Len() int { return len(members(h)) }`;

export const AGGREGATES: Readonly<Record<string, string>> = {
  errors: JOIN,
  'k8s.io/apimachinery/pkg/util/errors': APIMACHINERY,
  'k8s.io/apimachinery/pkg/util/validation/field': FIELD,
  'go.uber.org/multierr': UBER,
  'github.com/hashicorp/go-multierror': HASHICORP,
};
