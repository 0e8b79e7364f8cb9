import { Container, type Bounds, type ContainerOptions, type Rectangle } from 'pixi.js';

/**
 * A container that may hold a whole world. For a mask that is a sprite, pixi draws all of a container into one texture,
 * which for a large world or a high zoom is more than a GPU allows. This one reports only the part that is on the screen.
 */
export class ScreenContainer extends Container {
  constructor(
    private readonly screen: Rectangle,
    options?: ContainerOptions,
  ) {
    super(options);
  }

  override getFastGlobalBounds(factorRenderLayers?: boolean, bounds?: Bounds): Bounds {
    return super.getFastGlobalBounds(factorRenderLayers, bounds).fit(this.screen);
  }
}
