// Another renderer needs no `play`. The page owns the world, steps it between frames, and reads its columns.
import { createWorld, Transform, Worker } from 'shoal-engine';
import { Color, HemisphereLight, IcosahedronGeometry, InstancedMesh, Matrix4, MeshLambertMaterial } from 'three';
import { BoxGeometry, BoxHelper, DirectionalLight, Mesh, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import game, { COUNT, Glow, RADIUS, REACH } from './game.ts';

const [COLD, HOT] = [new Color(0x1f7fc4), new Color(0xffb454)];
/** A slow machine slows the game, instead of owing ever more ticks. */
const MAX_SECONDS_OWED = 0.05;

async function start(): Promise<void> {
  const renderer = new WebGLRenderer({ antialias: true });
  const world = await createWorld(game, {
    capacity: COUNT,
    threads: Math.min(navigator.hardwareConcurrency, 4),
    worker: () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
  });
  Object.assign(window, { world });

  const balls = new InstancedMesh(new IcosahedronGeometry(RADIUS, 1), new MeshLambertMaterial(), COUNT);
  const cube = new BoxHelper(new Mesh(new BoxGeometry(2 * REACH, 2 * REACH, 2 * REACH)), 0x35506b);
  const sun = new DirectionalLight(0xffffff, 2.5);
  sun.position.set(1, 2, 3);
  const scene = new Scene().add(balls, cube, sun, new HemisphereLight(0xffffff, 0x101828, 1.5));
  scene.background = new Color(0x020611);
  const camera = new PerspectiveCamera(45);
  camera.position.set(3.6 * REACH, 1.7 * REACH, 2.4 * REACH);
  new OrbitControls(camera, renderer.domElement);

  const resize = (): void => {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    // The field of view is vertical, so an upright screen would cut the cube's sides off.
    camera.zoom = Math.min(camera.aspect, 1);
    camera.updateProjectionMatrix();
  };
  resize();
  addEventListener('resize', resize);
  document.body.append(renderer.domElement);

  // Columns are live views of the world's memory, so these are fetched once.
  const { x, y, z } = world.columns(Transform);
  const { heat } = world.columns(Glow);
  const [matrix, colour] = [new Matrix4(), new Color()];
  let [last, owed] = [0, 0];

  renderer.setAnimationLoop((now) => {
    owed = Math.min(owed + (now - last) / 1000, MAX_SECONDS_OWED);
    last = now;
    for (; owed >= world.dt; owed -= world.dt) world.step();

    const rows = world.query({ all: [Transform, Glow] });
    rows.forEach((row, i) => {
      balls.setMatrixAt(i, matrix.makeTranslation(x[row], y[row], z[row]));
      balls.setColorAt(i, colour.lerpColors(COLD, HOT, heat[row]));
    });
    balls.count = rows.length;
    balls.instanceMatrix.needsUpdate = balls.instanceColor!.needsUpdate = true;
    renderer.render(scene, camera);
  });
}

// `play` would tell the player what the browser lacks. Here that is the page's own job.
start().catch((error: Error) => {
  const caption = document.querySelector('.caption')!;
  Object.assign(caption, { role: 'alert', textContent: `This example cannot run here. ${error.message}` });
  throw error;
});
