// The set-up as it stands on this page, before the game starts.

export const draft = {
  step: 0,
  choices: null,
  presets: null,
  deck: null,
  cameras: null,
  chosen: null, // a camera's id
  corners: null, // dragged by hand, as shares of the picture
  found: null, // the server's last word on the board
  advice: null,
  proposal: null, // the server's card spot and territories
  taught: [], // the names of decks of playing cards
  wantsSpot: true,
  busy: false,
};

export const chosenCamera = () => draft.cameras?.find((camera) => camera.id === draft.chosen) ?? null;
