// What a page shows while a lockstep host's world is on its way, unless the game has an `onProgress` of its own.

const STYLE = 'position:fixed;left:25%;top:50%;width:50%;z-index:1000';

export interface JoinProgress {
  update(share: number): void;
  dispose(): void;
}

export function progressBar(parent: HTMLElement): JoinProgress {
  const bar = Object.assign(document.createElement('progress'), { ariaLabel: 'Joining the game' });
  bar.style.cssText = STYLE;
  parent.append(bar);
  return {
    update(share) {
      bar.value = share;
      if (share === 1) bar.remove();
      else if (share > 0 && !bar.isConnected) parent.append(bar);
    },
    dispose: () => bar.remove(),
  };
}
