// The entry `shoal-engine/profiler`: a panel that shows where a running game's ticks go.
export { toChromeTrace } from './chrome-trace.ts';
export { addProfiler, type Profiler, type ProfilerOptions } from './panel.ts';
