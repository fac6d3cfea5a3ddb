<!DOCTYPE qgis>
<!-- Multiplies the layers below. In a geographic CRS, set the Z factor to 0.000009. -->
<qgis version="3.22" styleCategories="Symbology">
  <pipe>
    <provider>
      <resampling enabled="true" zoomedInResamplingMethod="cubic" zoomedOutResamplingMethod="bilinear" maxOversampling="2"/>
    </provider>
    <rasterrenderer type="hillshade" band="1" opacity="1" azimuth="315" angle="45" zfactor="1" multidirection="0"/>
    <brightnesscontrast brightness="42" contrast="8" gamma="1"/>
    <resamplingStage>provider</resamplingStage>
  </pipe>
  <blendMode>6</blendMode>
</qgis>
