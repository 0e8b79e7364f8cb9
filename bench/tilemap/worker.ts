import { serve } from 'shoal-engine';
import { walledCorner } from './game.ts';

serve(walledCorner(Number(self.name)));
