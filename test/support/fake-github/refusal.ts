/** An answer other than success, as GitHub would give it. */
export class Refusal extends Error {
  constructor(status, message, headers = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

/** A request that a correct client never makes. */
export class Violation extends Refusal {
  constructor(message) {
    super(422, message);
  }
}

export function found(value) {
  if (value === undefined) throw new Refusal(404, 'Not Found');
  return value;
}
