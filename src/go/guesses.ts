export const GUESSED_TO_HALT = /^(?:[fF]atal|[pP]anic|[eE]xit)(?:Depth)?(?:f|ln|w)?$|^(?:Goexit|FlushAndExit|[dD]ie)$/;
