/* The little that the example needs of a board. Your SDK has its own. */

void print(const char *text);

/* Ends the emulator, with a failure unless `status` is 0. */
void stop(int status);

int main(void);
