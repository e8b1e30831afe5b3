// Saved on Windows in Latin-1 (©, µs), in the dialect of 2012. The bytes must survive.
#include "../case.h"
#include <cufetch/device.cuh>
#include <cufetch/texture.cuh>

static cufetch::Texture < float , 1 > wave ;
__constant__ float gain;

__global__ void amplify(cudaTextureObject_t wave, float *out)
{
	register float v = tex1Dfetch<float>( wave , threadIdx.x );
	out[threadIdx.x] = __saturatef(v * gain);
}

int main()
{
	cudaDeviceProp properties;
	CHECK(cudaGetDeviceProperties(&properties, 0));
	std::printf("clock known: %d, overlap: %d, default mode: %d\n", cufetch::deviceAttribute(properties, cudaDevAttrClockRate) > 0,
	            cufetch::deviceAttribute(properties, cudaDevAttrGpuOverlap), cufetch::deviceAttribute(properties, cudaDevAttrComputeMode) == cudaComputeModeDefault);

	unsigned int count = min(4u, max(2u, 9u));
	float *out = zeros<float>(count), factor = 0.3f;
	CHECK(cudaMemcpyToSymbol(gain, &factor, sizeof factor));
	CHECK(cufetch::bind(0, wave, upload(ramp(count, 1.0f)), count * sizeof(float)));
	amplify << < 1, count >> > (wave.object(), out);
	CHECK(cudaDeviceSynchronize());
	show("values", out, count);
	CHECK(cudaDeviceReset());
}