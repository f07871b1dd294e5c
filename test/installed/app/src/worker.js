import 'veilsig/worker';
