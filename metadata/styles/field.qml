<!DOCTYPE qgis>
<!-- Flow and other quantities whose few large values matter most. -->
<qgis version="3.22" styleCategories="Symbology">
  <pipe>
    <provider>
      <resampling enabled="true" zoomedInResamplingMethod="bilinear" zoomedOutResamplingMethod="bilinear" maxOversampling="2"/>
    </provider>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" classificationMin="0" classificationMax="1000000">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="0" maximumValue="1000000">
          <item value="0" label="0" color="#d6ecf7" alpha="0"/>
          <item value="200000" label="200000" color="#8cc4e6" alpha="110"/>
          <item value="500000" label="500000" color="#3585c4" alpha="220"/>
          <item value="1000000" label="1000000" color="#0a306b" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0">
            <numericFormat id="basic">
              <Option type="Map">
                <Option name="decimals" type="int" value="2"/>
              </Option>
            </numericFormat>
          </rampLegendSettings>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
    <resamplingStage>provider</resamplingStage>
  </pipe>
  <blendMode>0</blendMode>
</qgis>
