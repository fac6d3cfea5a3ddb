// `gdal driver terrain VERB`, on GDAL 3.11 and newer.
#ifndef TRN_ALGORITHMS_H
#define TRN_ALGORITHMS_H

#include <gdal_priv.h>

// Offers each verb of the table as an algorithm of the driver. An older GDAL has no such thing.
void DeclareTerrainAlgorithms(GDALDriver *driver);

#endif
