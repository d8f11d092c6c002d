import fc from 'fast-check';

// Set WHYHERE_SEED to explore other cases.
fc.configureGlobal({ seed: Number(process.env.WHYHERE_SEED ?? 20_251_008), numRuns: 300 });
