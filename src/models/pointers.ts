// Functions that turn a value into a pointer or back.
import { once } from '../core/memo.js';
import type { Literal } from '../decision/terms.js';
import type { Call, Engine, Outcome, Value } from '../go/index.js';
import { argument, withoutMajorVersion, yielding } from './call.js';

const PACKAGES = new Set([
  'github.com/aws/aws-sdk-go/aws',
  'github.com/aws/aws-sdk-go-v2/aws',
  'github.com/aws/smithy-go/ptr',
  'github.com/Azure/azure-sdk-for-go/sdk/azcore/to',
  'github.com/Azure/go-autorest/autorest/to',
  'github.com/go-openapi/swag',
  'github.com/gogo/protobuf/proto',
  'github.com/golang/protobuf/proto',
  'google.golang.org/protobuf/proto',
  'k8s.io/utils/pointer',
  'k8s.io/utils/ptr',
  'knative.dev/pkg/ptr',
]);
const HELPER = /^(?:To)?(String|Bool|Int|Int32|Int64|Float64|Time|Ptr)(?:Value|Ptr|(Slice|ValueSlice))?$/;
const ZEROS: Readonly<Record<string, Literal>> = { String: '', Bool: false, Int: 0, Int32: 0, Int64: 0, Float64: 0 };

export function pointerHelper(engine: Engine, call: Call): Outcome | undefined {
  const [, type, list] = HELPER.exec(call.name) ?? [];
  const [given] = call.args;
  if (type === undefined || !given || call.receiver || !PACKAGES.has(withoutMajorVersion(call.path))) return undefined;
  const held = (): Value => argument(engine, call, 0);
  // In go-autorest alone, the bare name of a type takes a pointer.
  const takesPointer = call.path.includes('/autorest/') ? call.name === type : /^To|Value$/.test(call.name);
  const value = (): Value => {
    if (list) return held();
    return takesPointer
      ? targetOrZero(engine, held(), ZEROS[type] ?? null)
      : engine.objects.allocate(given.type(), () => given.value(), call.position);
  };
  return yielding(engine, once(value));
}

/** An optional field stands for its pointer, and two of those are compared by where they point. */
function targetOrZero({ graph }: Engine, held: Value, zero: Literal): Value {
  return graph.map(held, (leaf) => {
    if (leaf === graph.nil) return graph.constant(zero);
    if (leaf.kind !== 'input' || leaf.type.kind !== 'pointer') return leaf;
    return graph.choose(graph.equal(leaf, graph.nil), graph.constant(zero), graph.operation('deref', leaf));
  });
}
