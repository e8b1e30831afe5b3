float halved(unsigned long long whole, int) { return whole / 2; }
float onHost() { return halved(10, 0); }
