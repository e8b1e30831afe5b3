NVCC ?= nvcc

blur: blur.cu
	$(NVCC) -arch=sm_30 $< -o $@
