// The stress lab: any standard scene at any size, with where its time goes. The address holds the settings.
import { Lab } from './lab.ts';
import { showProblems } from './page.ts';
import { defaultSettings, readSettings } from './settings.ts';

const defaults = defaultSettings(navigator.hardwareConcurrency || 1);
const readAddress = (): ReturnType<typeof readSettings> => readSettings(new URLSearchParams(location.search), defaults);

const { settings, problems } = readAddress();
showProblems(problems);
const lab = new Lab(settings, (app) => Object.assign(window, { app }));
lab.restart();

addEventListener('popstate', () => {
  const { settings, problems } = readAddress();
  lab.adopt(settings, problems);
});
