// The entry `shoal-engine/sound`: a game's events as sounds. It is the only one that imports @pixi/sound.
export { addSounds, type Cue, type Sounds, type SoundsOptions } from './sounds.ts';
