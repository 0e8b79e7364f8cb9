import { serve } from 'shoal-engine';
import { garden } from './garden.ts';

serve(garden);
