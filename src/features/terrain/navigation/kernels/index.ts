export { distanceAt } from './distance';
export { beginField, copyGround, shapeField } from './ground';
export { advanceField, advanceFields } from './propagate';
export { listCandidates, packedRadius, settleWalkers, stopAtContacts } from './settle';
export { steerWalkers } from './steer';
