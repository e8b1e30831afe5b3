// Every function and field of the removed API, in both forms, without a warning
// as C++11 on each toolkit.
//
// RUN: %migrate -- > report
// RUN: FileCheck %s --check-prefixes=CHECK,PARAMETER --implicit-check-not=cudaBind < main.cu
// RUN: grep -v '^ *//' %s > slots.cu
// RUN: %tidy --checks=-*,cuda-texture-reference --fix slots.cu -- %cuda_flags
// RUN: FileCheck %s --check-prefixes=CHECK,SLOT --implicit-check-not=cudaBind < slots.cu
// RUN: (echo '#include <cufetch/legacy.cuh>'; cat main.cu; echo 'namespace slots {'; cat slots.cu; echo }) > both.cu
// DEFINE: %{strict} = -std=c++11 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror -c both.cu
// RUN: %nvcc %{strict}
// RUN: %if cuda-12 %{ %nvcc12 %{strict} %}
// RUN: %if cuda-11 %{ %nvcc11 %{strict} %}

texture<float, cudaTextureType1D> line;
texture<short4, cudaTextureType2D, cudaReadModeNormalizedFloat> plane;
texture<uint2, cudaTextureType3D> cube;
texture<char, cudaTextureType1DLayered> rows;
texture<float, cudaTextureType2DLayered> sheets;
texture<float, cudaTextureTypeCubemap> sky;
texture<float, cudaTextureTypeCubemapLayered> skies;
surface<void, cudaSurfaceType1D> s1;
surface<void, cudaSurfaceType2D> s2;
surface<void, cudaSurfaceType3D> s3;
surface<void, cudaSurfaceType1DLayered> l1;
surface<void, cudaSurfaceType2DLayered> l2;
surface<void, cudaSurfaceTypeCubemap> c;
surface<void, cudaSurfaceTypeCubemapLayered> cl;
// PARAMETER-COUNT-14: static cufetch::{{Texture|Surface}}<
// SLOT-COUNT-14: __constant__ cufetch::{{Texture|Surface}}Slot<

__global__ void fetch(float *out, float2 g2, float4 g4) {
  *out = tex1Dfetch(line, 0) + tex1D(line, 0) + tex1DLod(line, 0, 1) + tex1DGrad(line, 0, 1, 1);
  *out += tex2D(plane, 0, 0).w + tex2DLod(plane, 0, 0, 1).w + tex2DGrad(plane, 0, 0, g2, g2).w;
  *out += tex2Dgather(plane, 0, 0).w + tex2Dgather(plane, 0, 0, 3).w;
  *out += tex3D(cube, 0, 0, 0).y + tex3DLod(cube, 0, 0, 0, 1).y + tex3DGrad(cube, 0, 0, 0, g4, g4).y;
  *out += tex1DLayered(rows, 0, 1) + tex1DLayeredLod(rows, 0, 1, 1) + tex1DLayeredGrad(rows, 0, 1, 1, 1);
  *out += tex2DLayered(sheets, 0, 0, 1) + tex2DLayeredLod(sheets, 0, 0, 1, 1);
  *out += tex2DLayeredGrad(sheets, 0, 0, 1, g2, g2);
  *out += texCubemap(sky, 0, 0, 1) + texCubemapLod(sky, 0, 0, 1, 1) + texCubemapGrad(sky, 0, 0, 1, g4, g4);
  *out += texCubemapLayered(skies, 0, 0, 1, 1) + texCubemapLayeredLod(skies, 0, 0, 1, 1, 1);
  *out += texCubemapLayeredGrad(skies, 0, 0, 1, 1, g4, g4);
}
// PARAMETER: tex2D<float4>(plane, 0, 0).w + tex2DLod<float4>(
// PARAMETER: tex3DGrad<uint2>(cube,
// PARAMETER: tex1DLayered<char>(rows,

__global__ void touch(int *v) {
  surf1Dread(v, s1, 0);
  surf1Dwrite(surf1Dread<int>(s1, 0), s1, 0, cudaBoundaryModeZero);
  surf2Dread(v, s2, 0, 0);
  surf2Dwrite(surf2Dread<int>(s2, 0, 0), s2, 0, 0, cudaBoundaryModeZero);
  surf3Dread(v, s3, 0, 0, 0);
  surf3Dwrite(surf3Dread<int>(s3, 0, 0, 0), s3, 0, 0, 0, cudaBoundaryModeZero);
  surf1DLayeredread(v, l1, 0, 1);
  surf1DLayeredwrite(surf1DLayeredread<int>(l1, 0, 1), l1, 0, 1, cudaBoundaryModeZero);
  surf2DLayeredread(v, l2, 0, 0, 1);
  surf2DLayeredwrite(surf2DLayeredread<int>(l2, 0, 0, 1), l2, 0, 0, 1, cudaBoundaryModeZero);
  surfCubemapread(v, c, 0, 0, 1);
  surfCubemapwrite(surfCubemapread<int>(c, 0, 0, 1), c, 0, 0, 1, cudaBoundaryModeZero);
  surfCubemapLayeredread(v, cl, 0, 0, 1);
  surfCubemapLayeredwrite(surfCubemapLayeredread<int>(cl, 0, 0, 1), cl, 0, 0, 1, cudaBoundaryModeZero);
}

void run(float *data, int *words, cudaArray_t array, cudaMipmappedArray_t levels,
         cudaChannelFormatDesc format) {
  size_t offset;
  const textureReference *anyTexture;
  const surfaceReference *anySurface;
  cudaGetTextureReference(&anyTexture, &line);
  cudaGetSurfaceReference(&anySurface, &s1);
// CHECK: const cufetch::TextureReference *anyTexture;
// CHECK: const cufetch::SurfaceReference *anySurface;
// CHECK: cufetch::getTextureReference(
// CHECK: cufetch::getSurfaceReference(
  cudaBindTexture(&offset, line, data);
  cudaBindTexture(&offset, line, data, 4);
  cudaBindTexture(&offset, line, data, format);
  cudaBindTexture(&offset, line, data, line.channelDesc, 4);
  cudaBindTexture(&offset, anyTexture, data, &format);
  cudaBindTexture(&offset, &line, data, &anyTexture->channelDesc, 4);
// CHECK-COUNT-6: cufetch::bind(
  cudaBindTexture2D(0, plane, data, 1, 1, 32);
  cudaBindTexture2D(0, plane, data, format, 1, 1, 32);
  cudaBindTexture2D(0, anyTexture, data, &format, 1, 1, 32);
// CHECK-COUNT-3: cufetch::bind2D(
  cudaBindTextureToArray(cube, array);
  cudaBindTextureToArray(cube, array, format);
  cudaBindTextureToArray(anyTexture, array, &format);
// CHECK-COUNT-3: cufetch::bindToArray(
  cudaBindTextureToMipmappedArray(sky, levels);
  cudaBindTextureToMipmappedArray(sky, levels, format);
  cudaBindTextureToMipmappedArray(anyTexture, levels, &format);
// CHECK-COUNT-3: cufetch::bindToMipmappedArray(
  cudaBindSurfaceToArray(s2, array);
  cudaBindSurfaceToArray(s2, array, format);
  cudaBindSurfaceToArray(anySurface, array, &format);
// CHECK-COUNT-3: cufetch::bindSurfaceToArray(
  cudaGetTextureAlignmentOffset(&offset, line);
  cudaGetTextureAlignmentOffset(&offset, anyTexture);
// CHECK-COUNT-2: cufetch::alignmentOffset(
  cudaUnbindTexture(line);
  cudaUnbindTexture(anyTexture);
// CHECK-COUNT-2: cufetch::unbind(

  plane.normalized = plane.sRGB = plane.disableTrilinearOptimization = true;
  plane.filterMode = plane.mipmapFilterMode = cudaFilterModeLinear;
  plane.mipmapLevelBias = plane.minMipmapLevelClamp = plane.maxMipmapLevelClamp = 1;
  plane.maxAnisotropy = 2;
  for (int axis = 0; axis < 3; ++axis)
    plane.addressMode[axis] = cube.addressMode[axis];
  plane.channelDesc = s1.channelDesc = cube.channelDesc;
  plane.channelDesc.f = cudaChannelFormatKindSigned;
  format = plane.channelDesc;
  fetch<<<1, 1>>>(data, float2(), float4());
  touch<<<1, 1>>>(words);
}
