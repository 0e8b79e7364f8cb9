export { distanceAt } from './distance';
export { beginField, copyGround, shapeField } from './ground';
export { advanceField, advanceFields } from './march';
export { listCandidates, packedRadius, settleWalkers, stopAtContacts } from './settle';
export { steerWalkers } from './steer';
