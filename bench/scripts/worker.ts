import { serve } from 'shoal-engine';
import { bullets } from './bullets.ts';

serve(bullets);
