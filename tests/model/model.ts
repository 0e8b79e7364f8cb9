// What a World should do, said as plainly as possible: a Map of objects. Only the handles come from the real one.

export class Refusal {
  constructor(readonly code: string) {}
}

function need(condition: unknown, code: string) {
  if (!condition) throw new Refusal(code);
}

const ORIGIN = { x: 0, y: 0, scaleX: 1 };

export class Model {
  entities = new Map();
  /** Every handle that has been given out. */
  handles = new Set<number>();
  /** The handles that the world gave for the operation that the model is about to follow. */
  nextHandles: number[] = [];
  tick = 0;
  private saved;

  constructor(
    private readonly capacity: number,
    private readonly defaults: object,
    private readonly dt: number,
  ) {}

  pick({ pick, mayBeDead }) {
    const choices = [...(mayBeDead || this.entities.size === 0 ? this.handles : this.entities.keys())];
    return choices[pick % choices.length];
  }

  spawn(parts) {
    this.spawnMany(1, [['Transform', {}], ...parts]);
  }

  spawnMany(count, parts) {
    this.needRoom(count);
    for (let i = 0; i < count; i++) this.create(parts);
  }

  spawnChild(parent, parts) {
    this.live(parent);
    this.needRoom(1);
    this.link(parent, this.create([['Transform', {}], ...parts]));
  }

  spawnCart(parts) {
    this.needRoom(3);
    const cart = this.create([['Transform', {}], ...parts]);
    for (const x of [3, -3]) this.link(cart, this.create(Object.entries({ Transform: { x }, Cargo: {} })));
  }

  destroy(handle) {
    if (!this.entities.has(handle)) return;
    for (const child of [...this.live(handle).children]) this.destroy(child);
    this.unlink(handle);
    this.entities.delete(handle);
  }

  add(handle, parts) {
    const added = {};
    for (const [name, values] of parts) added[name] = { ...this.defaults[name], ...added[name], ...values };
    Object.assign(this.live(handle).components, added);
  }

  remove(handle, name) {
    delete this.live(handle).components[name];
  }

  set(handle, [name, values]) {
    need(this.live(handle).components[name], 'MISSING_COMPONENT');
    Object.assign(this.live(handle).components[name], values);
  }

  setBadly(handle) {
    this.set(handle, ['Transform', {}]);
    throw new Refusal('INVALID_VALUE');
  }

  teleport(handle, x, y) {
    this.set(handle, ['Transform', { x, y }]);
  }

  addChild(parent, child) {
    this.live(parent);
    need(this.live(child).parent === undefined, 'INVALID_LINK');
    this.adopt(parent, child, false);
  }

  adopt(parent, child, keepWorld) {
    this.live(parent);
    this.live(child);
    for (let above = parent; above !== undefined; above = this.live(above).parent)
      need(above !== child, 'INVALID_LINK');
    if (keepWorld) this.rebase(child, this.worldPose(parent));
    this.unlink(child);
    this.link(parent, child);
  }

  detach(child, keepWorld) {
    if (this.live(child).parent === undefined) return;
    if (keepWorld) this.rebase(child, ORIGIN);
    this.unlink(child);
  }

  removeChild(parent, child) {
    this.live(parent);
    need(this.live(child).parent === parent, 'INVALID_LINK');
    this.destroy(child);
  }

  step() {
    for (const [handle, { components }] of [...this.entities]) {
      if (components.Fuse && --components.Fuse.ticks <= 0) this.destroy(handle);
    }
    for (const { components } of this.entities.values()) {
      if (!components.Transform || !components.Velocity) continue;
      components.Transform.x += components.Velocity.x * this.dt;
      components.Transform.y += components.Velocity.y * this.dt;
    }
    this.tick++;
  }

  clear(chance) {
    if (chance === 0) this.entities.clear();
  }

  save() {
    this.saved = structuredClone({ entities: this.entities, handles: this.handles, tick: this.tick });
  }

  load() {
    Object.assign(this, structuredClone(this.saved));
  }

  worldPose(handle) {
    const { components, parent } = this.live(handle);
    const [above, local] = [parent === undefined ? ORIGIN : this.worldPose(parent), components.Transform ?? ORIGIN];
    return { x: above.x + above.scaleX * local.x, y: above.y + local.y, scaleX: above.scaleX * local.scaleX };
  }

  private live(handle) {
    need(this.entities.has(handle), 'DEAD_ENTITY');
    return this.entities.get(handle);
  }

  private needRoom(count) {
    need(this.entities.size + count <= this.capacity, 'CAPACITY');
  }

  private create(parts) {
    const handle = this.nextHandles.shift();
    if (this.handles.has(handle)) throw new Error(`The handle ${handle} was given out twice.`);
    this.handles.add(handle);
    this.entities.set(handle, { components: {}, parent: undefined, children: [] });
    this.add(handle, parts);
    return handle;
  }

  private link(parent, child) {
    this.live(parent).children.push(child);
    this.live(child).parent = parent;
  }

  private unlink(child) {
    const { parent } = this.live(child);
    if (parent !== undefined) this.live(parent).children = this.live(parent).children.filter((each) => each !== child);
    this.live(child).parent = undefined;
  }

  /** Rewrites the child's local values so that it stays where it is under a parent with this pose. */
  private rebase(child, above) {
    const { x, y, scaleX } = this.worldPose(child);
    const local = { x: (x - above.x) * above.scaleX, y: y - above.y, scaleX: scaleX * above.scaleX };
    this.add(child, [['Transform', local]]);
  }
}
