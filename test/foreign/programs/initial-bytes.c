// The bytes of a variable's initial value.
unsigned word = 0x01020304;

int main(void) { return *(volatile unsigned char *)&word != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 1 : 4); }
