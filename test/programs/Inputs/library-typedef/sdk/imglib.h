#pragma once
#ifdef IMG_FLOAT
typedef float img_sample;
#else
typedef int img_sample;
#endif
