extern volatile unsigned sink;

unsigned elsewhere(unsigned x);
unsigned huge(unsigned x);
