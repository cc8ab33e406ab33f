#ifdef __cplusplus
extern "C" {
#endif

extern int factor;
int triple(int number);

#ifdef __cplusplus
}
#endif
