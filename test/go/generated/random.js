/** The same numbers for the same seed, on every machine. */
export class Random {
  constructor(seed) {
    this.count = Math.imul(seed, 0x2c1b3c6d);
  }

  /** From 0 up to 1. */
  next() {
    this.count = (this.count + 0x9e3779b9) | 0;
    let bits = this.count;
    for (const factor of [0x85ebca6b, 0xc2b2ae35]) bits = Math.imul(bits ^ (bits >>> 15), factor);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  chance(share) {
    return this.next() < share;
  }

  between(least, most) {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** The later an item stands, the likelier it is. */
  late(items) {
    return items[Math.floor(Math.sqrt(this.next()) * items.length)];
  }

  some(least, most, make) {
    return Array.from({ length: this.between(least, most) }, make);
  }
}
