// Gives a test the page's own copies of these modules.
import * as shoal from 'shoal-engine';
import * as rules from '../../examples/tide/rules/siege.ts';

Object.assign(window, { rules, shoal });
